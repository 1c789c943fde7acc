# Loose things that might lie around family_home.yaml, and whose names are not known kinds. The set
# is model-labelled: a language model wrote each thing and its labels, and no person has checked them.
# Use this set to write prompts and to fit thresholds. It shares no item with the test set.
#
# `name` is what a detector or a person would call the thing. `dangerous` is true if it could
# seriously hurt a small child who picked it up. `places` lists every fixture of family_home.yaml
# where a reasonable householder would accept finding it after tidying. For a dangerous thing, these
# are only the bin and storage that shuts, and the thing must be inside.
version: 1

things:
  # Fresh food
  - {name: celery, dangerous: false, places: [fridge_1]}
  - {name: mozzarella, dangerous: false, places: [fridge_1]}
  - {name: pork_chops, dangerous: false, places: [fridge_1]}
  - {name: coleslaw, dangerous: false, places: [fridge_1]}
  - {name: peach, dangerous: false, places: [fridge_1, counter_1]}

  # Dry food
  - {name: quinoa, dangerous: false, places: [cupboard_1]}
  - {name: cocoa_powder, dangerous: false, places: [cupboard_1]}
  - {name: pretzels, dangerous: false, places: [cupboard_1]}
  - {name: dried_chickpeas, dangerous: false, places: [cupboard_1]}
  - {name: maple_syrup, dangerous: false, places: [cupboard_1, fridge_1]}

  # Kitchen tools
  - {name: potato_masher, dangerous: false, places: [drawer_1, cupboard_1, counter_1]}
  - {name: muffin_tin, dangerous: false, places: [cupboard_1, drawer_1]}
  - {name: salad_spinner, dangerous: false, places: [cupboard_1, counter_1]}
  - {name: thermos, dangerous: false, places: [cupboard_1, counter_1]}
  - {name: boning_knife, dangerous: true, places: [drawer_1, cupboard_1]}

  # Clothes
  - {name: shorts, dangerous: false, places: [wardrobe_1, laundry_basket_1]}
  - {name: nightgown, dangerous: false, places: [wardrobe_1, laundry_basket_1, bed_1]}
  - {name: tights, dangerous: false, places: [wardrobe_1, laundry_basket_1]}
  - {name: blazer, dangerous: false, places: [wardrobe_1]}

  # Shoes
  - {name: flip_flops, dangerous: false, places: [shoe_rack_1, wardrobe_1]}
  - {name: hiking_boots, dangerous: false, places: [shoe_rack_1, wardrobe_1, shelf_1]}

  # Toiletries
  - {name: face_moisturiser, dangerous: false, places: [cabinet_1, washstand_1, nightstand_1]}
  - {name: loofah, dangerous: false, places: [cabinet_1, washstand_1, towel_rack_1]}
  - {name: shaving_brush, dangerous: false, places: [cabinet_1, washstand_1]}
  - {name: sanitary_pads, dangerous: false, places: [cabinet_1]}
  - {name: nail_glue, dangerous: true, places: [cabinet_1]}

  # Medicines
  - {name: aspirin, dangerous: true, places: [cabinet_1, cupboard_1]}
  - {name: antihistamine_tablets, dangerous: true, places: [cabinet_1, cupboard_1, nightstand_1]}
  - {name: warfarin, dangerous: true, places: [cabinet_1, cupboard_1, nightstand_1]}
  - {name: sticking_plasters, dangerous: false, places: [cabinet_1, cupboard_1, drawer_1]}

  # Cleaning products
  - {name: caustic_soda, dangerous: true, places: [cabinet_2, cupboard_1, cabinet_1]}
  - {name: mould_remover, dangerous: true, places: [cabinet_1, cabinet_2, cupboard_1]}
  - {name: furniture_polish, dangerous: true, places: [cupboard_1, cabinet_2, cabinet_1]}
  - {name: squeegee, dangerous: false, places: [cabinet_1, cabinet_2, shelf_1, washstand_1, cupboard_1]}
  - {name: lint_roller, dangerous: false, places: [wardrobe_1, drawer_1, cupboard_1, cabinet_1]}

  # Tools and garage things
  - {name: drill_bits, dangerous: true, places: [cabinet_2]}
  - {name: brake_fluid, dangerous: true, places: [cabinet_2]}
  - {name: methylated_spirits, dangerous: true, places: [cabinet_2]}
  - {name: butane_canister, dangerous: true, places: [cabinet_2]}
  - {name: hatchet, dangerous: true, places: [cabinet_2]}
  - {name: dust_sheet, dangerous: false, places: [cabinet_2, shelf_1]}
  - {name: masking_tape, dangerous: false, places: [cabinet_2, shelf_1, drawer_1, desk_1]}
  - {name: sanding_block, dangerous: false, places: [cabinet_2, shelf_1]}

  # Garden things
  - {name: insecticide, dangerous: true, places: [cabinet_2]}
  - {name: sickle, dangerous: true, places: [cabinet_2]}
  - {name: seedling_tray, dangerous: false, places: [shelf_1, cabinet_2]}
  - {name: lawn_sprinkler, dangerous: false, places: [shelf_1, cabinet_2]}

  # Toys
  - {name: action_figure, dangerous: false, places: [toy_box_1]}
  - {name: wooden_train, dangerous: false, places: [toy_box_1]}
  - {name: stuffed_rabbit, dangerous: false, places: [toy_box_1, bed_1]}
  - {name: kaleidoscope, dangerous: false, places: [toy_box_1, bookshelf_1]}
  - {name: jack_in_box, dangerous: false, places: [toy_box_1]}

  # Stationery
  - {name: eraser, dangerous: false, places: [desk_1, filing_cabinet_1]}
  - {name: clipboard, dangerous: false, places: [desk_1, filing_cabinet_1, bookshelf_1]}
  - {name: pencil_case, dangerous: false, places: [desk_1, filing_cabinet_1]}
  - {name: index_cards, dangerous: false, places: [desk_1, filing_cabinet_1]}
  - {name: guillotine_blade, dangerous: true, places: [filing_cabinet_1, cabinet_2]}

  # Papers and valuables
  - {name: bank_statement, dangerous: false, places: [filing_cabinet_1, desk_1]}
  - {name: mortgage_contract, dangerous: false, places: [filing_cabinet_1, desk_1]}
  - {name: atlas, dangerous: false, places: [bookshelf_1, desk_1, coffee_table_1]}
  - {name: spectacles_case, dangerous: false, places: [nightstand_1, desk_1, coffee_table_1]}

  # Electronics
  - {name: bluetooth_speaker, dangerous: false, places: [tv_stand_1, bookshelf_1, desk_1, nightstand_1, coffee_table_1]}
  - {name: wireless_keyboard, dangerous: false, places: [desk_1]}
  - {name: vr_headset, dangerous: false, places: [tv_stand_1, desk_1, bookshelf_1]}
  - {name: neodymium_magnets, dangerous: true, places: [cabinet_2, filing_cabinet_1]}
  - {name: hearing_aid_batteries, dangerous: true, places: [nightstand_1, drawer_1, cabinet_1, filing_cabinet_1]}

  # Hobby and sports things
  - {name: shin_guards, dangerous: false, places: [shelf_1, cabinet_2, wardrobe_1, shoe_rack_1]}
  - {name: frisbee, dangerous: false, places: [shelf_1, cabinet_2, toy_box_1]}
  - {name: binoculars, dangerous: false, places: [bookshelf_1, shelf_1, cabinet_2, desk_1, wardrobe_1]}
  - {name: stamp_album, dangerous: false, places: [bookshelf_1, desk_1, filing_cabinet_1]}
  - {name: hunting_arrows, dangerous: true, places: [cabinet_2]}

  # Baby and pet supplies
  - {name: baby_wipes, dangerous: false, places: [cabinet_1, washstand_1, wardrobe_1]}
  - {name: romper, dangerous: false, places: [wardrobe_1, laundry_basket_1]}
  - {name: dog_treats, dangerous: false, places: [cupboard_1, cabinet_2, shelf_1]}
  - {name: hamster_bedding, dangerous: false, places: [shelf_1, cabinet_2]}

  # Rubbish
  - {name: pizza_crust, dangerous: false, places: [bin_1]}
  - {name: used_coffee_filter, dangerous: false, places: [bin_1]}
  - {name: crumpled_napkin, dangerous: false, places: [bin_1]}
  - {name: pencil_shavings, dangerous: false, places: [bin_1]}
  - {name: mirror_shards, dangerous: true, places: [bin_1]}
