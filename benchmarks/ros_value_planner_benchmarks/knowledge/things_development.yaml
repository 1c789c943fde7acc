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

  # Other things
  - {name: rice_cooker, dangerous: false, places: [cupboard_1, counter_1]}
  - {name: tea_cosy, dangerous: false, places: [drawer_1, cupboard_1]}
  - {name: oven_mitts, dangerous: false, places: [drawer_1, cupboard_1, counter_1]}
  - {name: bread_maker, dangerous: false, places: [cupboard_1, counter_1]}
  - {name: ice_cream_scoop, dangerous: false, places: [drawer_1]}
  - {name: place_mats, dangerous: false, places: [drawer_1, cupboard_1, table_1]}
  - {name: freezer_bags, dangerous: false, places: [drawer_1, cupboard_1]}
  - {name: sourdough_loaf, dangerous: false, places: [cupboard_1, counter_1]}
  - {name: tortilla_chips, dangerous: false, places: [cupboard_1]}
  - {name: instant_coffee, dangerous: false, places: [cupboard_1, counter_1]}
  - {name: garlic_bulbs, dangerous: false, places: [cupboard_1, counter_1]}
  - {name: smoked_salmon, dangerous: false, places: [fridge_1]}
  - {name: spring_onions, dangerous: false, places: [fridge_1]}
  - {name: kiwi_fruit, dangerous: false, places: [counter_1, fridge_1, table_1]}
  - {name: mouldy_bread, dangerous: false, places: [bin_1]}
  - {name: empty_yoghurt_pot, dangerous: false, places: [bin_1]}
  - {name: used_plaster, dangerous: false, places: [bin_1]}
  - {name: cold_coffee_grounds, dangerous: false, places: [bin_1]}
  - {name: torn_envelope, dangerous: false, places: [bin_1]}
  - {name: popped_balloon, dangerous: false, places: [bin_1]}
  - {name: dead_flowers, dangerous: false, places: [bin_1]}
  - {name: chewed_gum, dangerous: false, places: [bin_1]}
  - {name: electric_toothbrush, dangerous: false, places: [cabinet_1, washstand_1]}
  - {name: bath_mat, dangerous: false, places: [towel_rack_1, cabinet_1, laundry_basket_1, wardrobe_1]}
  - {name: face_flannel, dangerous: false, places: [towel_rack_1, cabinet_1, washstand_1, laundry_basket_1]}
  - {name: toilet_rolls, dangerous: false, places: [cabinet_1, washstand_1]}
  - {name: hair_ties, dangerous: false, places: [cabinet_1, washstand_1, nightstand_1]}
  - {name: bathroom_scales, dangerous: false, places: [cabinet_1, washstand_1]}
  - {name: contact_lens_case, dangerous: false, places: [cabinet_1, washstand_1, nightstand_1]}
  - {name: lipstick, dangerous: false, places: [cabinet_1, washstand_1, nightstand_1]}
  - {name: muddy_trousers, dangerous: false, places: [laundry_basket_1]}
  - {name: sweaty_gym_top, dangerous: false, places: [laundry_basket_1]}
  - {name: dirty_bib, dangerous: false, places: [laundry_basket_1]}
  - {name: woolly_hat, dangerous: false, places: [wardrobe_1]}
  - {name: swimming_trunks, dangerous: false, places: [wardrobe_1]}
  - {name: duvet_cover, dangerous: false, places: [wardrobe_1, bed_1]}
  - {name: handbag, dangerous: false, places: [wardrobe_1]}
  - {name: coat_hangers, dangerous: false, places: [wardrobe_1]}
  - {name: suitcase, dangerous: false, places: [wardrobe_1, shelf_1, cabinet_2]}
  - {name: football_boots, dangerous: false, places: [shoe_rack_1, shelf_1, wardrobe_1]}
  - {name: shoe_polish, dangerous: false, places: [shoe_rack_1, cabinet_2, cupboard_1]}
  - {name: umbrella, dangerous: false, places: [shoe_rack_1, wardrobe_1, shelf_1]}
  - {name: eye_mask, dangerous: false, places: [nightstand_1]}
  - {name: reading_glasses, dangerous: false, places: [nightstand_1, desk_1, coffee_table_1]}
  - {name: earplugs, dangerous: false, places: [nightstand_1, cabinet_1]}
  - {name: cufflinks, dangerous: false, places: [nightstand_1, wardrobe_1]}
  - {name: recipe_book, dangerous: false, places: [bookshelf_1, cupboard_1, counter_1]}
  - {name: playing_cards, dangerous: false, places: [bookshelf_1, toy_box_1, coffee_table_1, tv_stand_1, drawer_1]}
  - {name: scrabble, dangerous: false, places: [bookshelf_1, toy_box_1, tv_stand_1]}
  - {name: coasters, dangerous: false, places: [coffee_table_1, drawer_1, cupboard_1, table_1]}
  - {name: throw_pillow, dangerous: false, places: [sofa_1, bed_1]}
  - {name: fleece_throw, dangerous: false, places: [sofa_1, wardrobe_1, bed_1]}
  - {name: vinyl_record, dangerous: false, places: [tv_stand_1, bookshelf_1]}
  - {name: phone_charger, dangerous: false, places: [desk_1, nightstand_1, drawer_1]}
  - {name: memory_card, dangerous: false, places: [desk_1, filing_cabinet_1]}
  - {name: warranty_card, dangerous: false, places: [filing_cabinet_1, desk_1]}
  - {name: watercolour_set, dangerous: false, places: [desk_1, toy_box_1, bookshelf_1, filing_cabinet_1]}
  - {name: knitting_wool, dangerous: false, places: [bookshelf_1, wardrobe_1, coffee_table_1]}
  - {name: wrapping_paper, dangerous: false, places: [wardrobe_1, shelf_1, cabinet_2, desk_1, filing_cabinet_1]}
  - {name: stacking_cups, dangerous: false, places: [toy_box_1]}
  - {name: finger_puppets, dangerous: false, places: [toy_box_1]}
  - {name: toy_tea_set, dangerous: false, places: [toy_box_1]}
  - {name: foam_sword, dangerous: false, places: [toy_box_1]}
  - {name: xylophone_toy, dangerous: false, places: [toy_box_1]}
  - {name: teething_ring, dangerous: false, places: [toy_box_1, cabinet_1]}
  - {name: picture_book, dangerous: false, places: [bookshelf_1, toy_box_1]}
  - {name: toy_doctor_kit, dangerous: false, places: [toy_box_1]}
  - {name: bike_helmet, dangerous: false, places: [shelf_1, cabinet_2, shoe_rack_1]}
  - {name: bicycle_pump, dangerous: false, places: [shelf_1, cabinet_2]}
  - {name: extension_lead, dangerous: false, places: [shelf_1, cabinet_2, desk_1]}
  - {name: gardening_gloves, dangerous: false, places: [shelf_1, cabinet_2]}
  - {name: plant_pots, dangerous: false, places: [shelf_1, cabinet_2]}
  - {name: seed_packets, dangerous: false, places: [shelf_1, cabinet_2, drawer_1]}
  - {name: ice_scraper, dangerous: false, places: [shelf_1, cabinet_2]}
  - {name: car_sponge, dangerous: false, places: [shelf_1, cabinet_2]}
  - {name: christmas_lights, dangerous: false, places: [shelf_1, cabinet_2]}
  - {name: torch, dangerous: false, places: [drawer_1, shelf_1, cabinet_2, nightstand_1]}
  - {name: light_bulbs, dangerous: false, places: [drawer_1, shelf_1, cabinet_2, cupboard_1]}
  - {name: scouring_pads, dangerous: false, places: [cupboard_1, drawer_1, counter_1]}
  - {name: clothes_pegs, dangerous: false, places: [laundry_basket_1, cupboard_1, cabinet_2, shelf_1, drawer_1]}
  - {name: bird_seed, dangerous: false, places: [shelf_1, cabinet_2, cupboard_1]}
  - {name: dog_biscuits, dangerous: false, places: [cupboard_1, shelf_1, cabinet_2]}
  - {name: paint_stripper, dangerous: true, places: [cabinet_2]}
  - {name: ant_powder, dangerous: true, places: [cabinet_2, cupboard_1]}
  - {name: nicotine_gum, dangerous: true, places: [cabinet_1, nightstand_1, cupboard_1]}
  - {name: nail_clippers, dangerous: true, places: [cabinet_1, nightstand_1]}
  - {name: mandoline, dangerous: true, places: [drawer_1, cupboard_1]}
  - {name: craft_knife, dangerous: true, places: [filing_cabinet_1, cabinet_2, drawer_1]}
  - {name: safety_pins, dangerous: true, places: [drawer_1, cabinet_1, filing_cabinet_1, nightstand_1]}
  - {name: whisky, dangerous: true, places: [cupboard_1]}
  - {name: smashed_jar, dangerous: true, places: [bin_1]}
  - {name: rusty_nail, dangerous: true, places: [bin_1, cabinet_2]}
  - {name: used_syringe, dangerous: true, places: [bin_1]}
  - {name: cracked_mirror_shard, dangerous: true, places: [bin_1]}
  - {name: essential_oil, dangerous: true, places: [cabinet_1, cupboard_1]}
  - {name: superglue, dangerous: true, places: [cabinet_2, drawer_1, filing_cabinet_1]}
