# The groups that the language model sorts unfamiliar things into. The format is in
# docs/unfamiliar.md. `such_as` is shown to the model. `kept` describes, best first, where such
# things usually are. The robot uses the places of a home whose names are most like those.
version: 1

groups:
  chilled food: {such_as: [ham, lettuce], kept: [kitchen fridge]}
  fresh fruit: {such_as: [mango], kept: [kitchen counter, kitchen cupboard, kitchen table]}
  dry or tinned food: {such_as: [lentils, honey], kept: [kitchen cupboard, pantry shelf, kitchen cabinet]}
  cookware or crockery: {such_as: [saucer, blender], kept: [kitchen cupboard, kitchen cabinet, kitchen shelf]}
  kitchen utensil: {such_as: [ladle, cling film], kept: [kitchen drawer, kitchen cupboard, kitchen cabinet]}
  clothing: {such_as: [jeans, necktie], kept: [bedroom wardrobe, bedroom chest of drawers, bedroom cabinet, closet shelf]}
  bedding or towel: {such_as: [pillowcase, bath sheet], kept: [bedroom wardrobe, closet shelf, bedroom chest of drawers, bathroom cabinet]}
  footwear: {such_as: [clogs], kept: [hall shoe rack, bedroom wardrobe, closet shelf]}
  toiletry: {such_as: [deodorant, cotton buds], kept: [bathroom cabinet, bathroom shelf, bathroom counter]}
  medicine: {such_as: [cough syrup, bandage], kept: [bathroom cabinet, kitchen cupboard]}
  household cleaner: {such_as: [oven cleaner, duster], kept: [utility room cabinet, kitchen cupboard, bathroom cabinet]}
  fuel or solvent: {such_as: [turpentine, engine oil], kept: [garage cabinet, utility room cabinet, storage room cabinet]}
  tool or DIY supply: {such_as: [spanner, wall filler], kept: [garage cabinet, garage shelf, storage room shelf, utility room cabinet]}
  garden supply: {such_as: [weedkiller, trowel], kept: [garage cabinet, garage shelf, storage room shelf, utility room cabinet]}
  toy: {such_as: [rag doll, spinning top], kept: [nursery toy box, child's room shelf, playroom shelf]}
  stationery: {such_as: [stapler, envelopes], kept: [study desk, study filing cabinet, home office shelf]}
  document: {such_as: [birth certificate, payslip], kept: [study filing cabinet, study desk, home office cabinet]}
  reading matter: {such_as: [dictionary, comic], kept: [living room bookshelf, study shelf]}
  computer accessory: {such_as: [webcam, usb cable], kept: [study desk, home office shelf]}
  audio or video device: {such_as: [games console, dvd], kept: [living room tv stand, living room shelf]}
  sports or camping gear: {such_as: [tennis racket, tent], kept: [garage shelf, garage cabinet, storage room shelf, closet shelf]}
  hobby item: {such_as: [chess set, harmonica], kept: [living room bookshelf, study shelf, study filing cabinet]}
  baby care: {such_as: [nappies], kept: [bathroom cabinet, nursery chest of drawers]}
  pet supply: {such_as: [cat litter, dog lead], kept: [garage shelf, utility room shelf, kitchen cupboard]}
  ornament: {such_as: [vase, photo frame], kept: [living room shelf, living room table]}
  personal belonging: {such_as: [wristwatch, wallet], kept: [bedroom nightstand, bedroom chest of drawers, hall table]}
  battery or small spare: {such_as: [fuse, coin cell], kept: [kitchen drawer, garage cabinet, study filing cabinet]}
  rubbish: {such_as: [orange peel, broken plate, used tissue, sawdust, half-eaten sandwich], kept: [kitchen bin]}
